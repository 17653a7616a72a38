<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.alignment.aligner.Aligner</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>Aligner</name>
    <description>Aligns the new tokens, chunks and dependency triples of the answer with those of each selected target.

It lists all candidates with their evidence, and then finds a stable matching, in which each unit has at most one
partner. The exception is a teacher's phrase, all of whose words align with its synonym.</description>
    <configurationParameters>
      <configurationParameter>
        <name>any_of_a_type</name>
        <description>If true, any two words of one semantic type align, even drei with vier or Bonn with Köln. By default, they must have the same meaning (12, zwölf), or one must be able to refer to the other (dort, Bonn).</description>
        <type>Boolean</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>focus</name>
        <description>off: the new words are compared. choices: if the target picks an alternative or says yes or no, the answer's choice is compared with it, although its words are given. all: for other questions too, the words in focus replace the new words.</description>
        <type>String</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>any_of_a_type</name>
        <value>
          <boolean>false</boolean>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>focus</name>
        <value>
          <string>off</string>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.alignment"/>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.focus"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
        <import name="cas_pipeline.typesystem.meaning"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.SelectedTarget</type>
          <type>cas_pipeline.type.Target</type>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.TokenAlignment</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.ChunkAlignment</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.TripleAlignment</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.AlignmentScope</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
