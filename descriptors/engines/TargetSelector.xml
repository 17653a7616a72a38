<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.context.target_selector.TargetSelector</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>TargetSelector</name>
    <description>Selects the targets that the answer is compared with.</description>
    <configurationParameters>
      <configurationParameter>
        <name>strategy</name>
        <description>annotated: the target that an annotator has named, or else the nearest. nearest: the first target with the lowest edit distance to the answer. all: every target.</description>
        <type>String</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>accept_placeholder</name>
        <description>If true, select the placeholder of a question without targets. If false, the answers to it fail.</description>
        <type>Boolean</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>strategy</name>
        <value>
          <string>annotated</string>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>accept_placeholder</name>
        <value>
          <boolean>false</boolean>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.Target</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.SelectedTarget</type>
        </outputs>
        <inputSofas>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
